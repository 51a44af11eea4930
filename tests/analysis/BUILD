load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "analysis",
    data = ["//docs:examples"],
    deps = ["//core/analysis"],
)
