load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "likelihood",
    deps = [
        "//core/likelihood",
        "//tests/support",
    ],
)
