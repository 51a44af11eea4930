load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "moves",
    deps = [
        "//core/mcmc",
        "//tests/support",
    ],
)
