load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "alignment",
    deps = [
        "//core/alignment",
        "//core/random",
    ],
)
