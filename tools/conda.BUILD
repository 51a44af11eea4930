load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load(":env.bzl", "ABSL_LIBS", "PREFIX")

package(default_visibility = ["//visibility:public"])

TRIPLE = "x86_64-conda-linux-gnu"

BIN = PREFIX + "/bin/" + TRIPLE + "-"

# PREFIX holds the lock's hash and is on every command line, so a new lock rebuilds everything.
cc_toolchain_config(
    name = "config",
    abi_libc_version = "2.28",
    abi_version = "gcc",
    compile_flags = [
        "-Wall",
        "-Wextra",
        "-Wno-missing-field-initializers",
        "-Wno-sign-compare",
        "-Werror",
        "-fno-math-errno",
        "-fno-semantic-interposition",
        "-ffp-contract=off",
        "-ffile-prefix-map=%s=/conda" % PREFIX,
    ],
    compiler = "gcc",
    coverage_compile_flags = ["--coverage"],
    coverage_link_flags = ["--coverage"],
    cpu = "k8",
    cxx_builtin_include_directories = [
        PREFIX + "/lib/gcc",
        PREFIX + "/" + TRIPLE,
    ],
    cxx_flags = ["-std=c++20"],
    dbg_compile_flags = ["-g"],
    host_system_name = TRIPLE,
    link_flags = [
        "-Wl,--as-needed",
        "-L%s/lib" % PREFIX,
        "-Wl,-rpath,%s/lib" % PREFIX,
    ],
    link_libs = [
        "-lstdc++",
        "-lm",
        "-pthread",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
        "-ffunction-sections",
        "-fdata-sections",
    ],
    opt_link_flags = ["-Wl,--gc-sections"],
    target_libc = "glibc",
    target_system_name = TRIPLE,
    tool_paths = {t: BIN + t for t in [
        "ar",
        "cpp",
        "dwp",
        "gcc",
        "gcov",
        "ld",
        "llvm-cov",
        "nm",
        "objcopy",
        "objdump",
        "strip",
    ]},
    toolchain_identifier = "conda-gcc",
    unfiltered_compile_flags = [
        "-Wno-builtin-macro-redefined",
        "-D__DATE__=\"redacted\"",
        "-D__TIME__=\"redacted\"",
        "-D__TIMESTAMP__=\"redacted\"",
        "-fno-canonical-system-headers",
    ],
)

filegroup(name = "empty")

cc_toolchain(
    name = "gcc",
    all_files = ":empty",
    compiler_files = ":empty",
    dwp_files = ":empty",
    linker_files = ":empty",
    objcopy_files = ":empty",
    strip_files = ":empty",
    toolchain_config = ":config",
)

toolchain(
    name = "cc_toolchain",
    exec_compatible_with = [
        "@platforms//os:linux",
        "@platforms//cpu:x86_64",
    ],
    target_compatible_with = [
        "@platforms//os:linux",
        "@platforms//cpu:x86_64",
    ],
    toolchain = ":gcc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

# For programs: loading the C++ library would double the time that they take to start.
cc_library(
    name = "static_runtime",
    linkopts = [
        "-l:libstdc++.a",
        "-static-libgcc",
    ],
)

[cc_library(
    name = name,
    hdrs = glob([root + "/**"]),
    defines = defines,
    includes = [root],
    linkopts = libs,
    deps = deps,
) for name, root, libs, defines, deps in [
    (
        "abseil",
        "absl",
        ["-Wl,--start-group"] + ABSL_LIBS + ["-Wl,--end-group"],
        [],
        [],
    ),
    (
        "highway",
        "hwy",
        ["-lhwy"],
        ["HWY_SHARED_DEFINE"],
        [],
    ),
    ("eigen_lib", "eigen", [], [], []),
    ("cli11", "cli", [], [], []),
    (
        "zlib",
        "z",
        ["-l:libz.a"],
        [],
        [],
    ),
    (
        "gtest_main",
        "gtest",
        [
            "-lgtest_main",
            "-lgmock",
            "-lgtest",
        ],
        [],
        [],
    ),
    (
        "benchmark_main",
        "benchmark",
        [
            "-lbenchmark_main",
            "-lbenchmark",
        ],
        [],
        [],
    ),
    (
        "libr",
        "r",
        [
            "-L%s/lib/R/lib" % PREFIX,
            "-lR",
        ],
        [],
        [],
    ),
    (
        "Rcpp",
        "rcpp",
        [],
        [],
        [":libr"],
    ),
    (
        "RcppEigen",
        "rcppeigen",
        [],
        [],
        [":Rcpp"],
    ),
]]
