load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "iqtree",
    data = glob([
        "*.fasta",
        "*.nwk",
        "*.tsv",
    ]),
    deps = ["//core/analysis"],
)
