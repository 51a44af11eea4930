load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "study",
    deps = [
        ":helpers",
        "//core/analysis",
    ],
)

cc_library(
    name = "helpers",
    testonly = True,
    hdrs = ["helpers.h"],
    deps = ["//core/analysis"],
)

[sh_test(
    name = script,
    srcs = [script + ".sh"],
    args = ["$(rootpath //core/cli:coppice)"],
    data = ["//core/cli:coppice"],
) for script in [
    "determinism_test",
    "killed_study_test",
]]
