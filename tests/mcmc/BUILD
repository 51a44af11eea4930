load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "mcmc",
    data = glob(["exact/*"]),
    deps = [
        "//core/io",
        "//core/mcmc",
        "//tests/support",
    ],
)
