load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "base",
    deps = [
        "//core/base",
    ],
)
