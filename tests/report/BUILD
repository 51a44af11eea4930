load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "report",
    deps = ["//core/analysis"],
)
