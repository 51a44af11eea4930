# `run` builds these with libFuzzer. Here they are only compiled, so that they keep up with the core.
[cc_library(
    name = source.removesuffix(".cc"),
    testonly = True,
    srcs = [
        "check.h",
        source,
    ],
    deps = ["//core/io"],
) for source in glob(["*_fuzzer.cc"])]
