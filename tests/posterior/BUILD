load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "posterior",
    deps = [
        "//core/mcmc",
        "//tests/support",
    ],
)
