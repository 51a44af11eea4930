load("//tests:unit_tests.bzl", "unit_tests")

cc_library(
    name = "expect",
    testonly = True,
    hdrs = ["expect.h"],
)

unit_tests(
    name = "io",
    data = ["//tests/inputs"],
    deps = [
        ":expect",
        "//core/io",
    ],
)
