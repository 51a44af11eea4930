load("//tools:r.bzl", "r_binary", "r_package", "r_tarball", "r_test")

package(default_visibility = ["//visibility:public"])

cc_binary(
    name = "coppice.so",
    srcs = glob([
        "src/*.cpp",
        "src/*.h",
    ]),
    # R registers every routine through one function pointer type.
    copts = ["-Wno-cast-function-type"],
    linkopts = ["-Wl,--no-undefined"],
    linkshared = True,
    deps = [
        "//core/analysis",
        "//core/theory",
        "@conda//:RcppEigen",
    ],
)

INSTALLED = [
    "DESCRIPTION",
    "NAMESPACE",
] + glob([
    "R/*.R",
    "inst/**",
    "man/*.Rd",
])

r_package(
    name = "rpkg",
    srcs = INSTALLED,
    shared_object = ":coppice.so",
)

r_tarball(
    name = "tarball",
    srcs = INSTALLED + [
        "cleanup",
        "configure",
        "src/Makevars.in",
    ] + glob([
        "src/*.cpp",
        "src/*.h",
        "tests/**",
        "vignettes/*.Rmd",
    ]),
    out = "coppice.tar.gz",
    core = ["//core:sources"],
    installed = ":rpkg",
)

[r_binary(
    name = command,
    command = command,
    deps = [":rpkg"],
) for command in [
    "R",
    "Rscript",
]]

# Rewrites RcppExports, NAMESPACE and man/. It compiles nothing.
r_binary(
    name = "document",
    command = 'Rscript "$root/tools/document.R"',
    data = ["//tools:document.R"],
)

r_test(
    name = "testthat",
    command = "env -C rpkg/tests Rscript testthat.R",
    data = glob(["tests/**"]),
    deps = [":rpkg"],
)

r_test(
    name = "examples",
    command = "Rscript tools/run_examples.R",
    data = ["//tools:run_examples.R"],
    deps = [":rpkg"],
)
