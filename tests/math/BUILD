load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "math",
    deps = [
        "//core/math",
        "//core/random",
    ],
)
