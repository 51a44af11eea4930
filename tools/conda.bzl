"""Exposes a locked conda-forge environment as a Bazel repository."""

def _install(ctx):
    ctx.watch(ctx.attr.lock)
    ctx.watch(ctx.attr._ensure)
    result = ctx.execute([ctx.path(ctx.attr._ensure), ctx.path(ctx.attr.lock)], timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    return result.stdout.strip()

def _prefix_impl(ctx):
    ctx.file("env.bzl", "PREFIX = %r\n" % _install(ctx))
    ctx.file("BUILD")

conda_prefix = repository_rule(
    implementation = _prefix_impl,
    environ = ["COPPICE_CACHE", "XDG_CACHE_HOME"],
    attrs = {
        "lock": attr.label(),
        "_ensure": attr.label(default = "//tools:conda/ensure_env.sh"),
    },
)

def _impl(ctx):
    prefix = _install(ctx)

    # One include root per library, so that an undeclared dependency does not compile.
    for name, dirs in {
        "absl": ["absl"],
        "benchmark": ["benchmark"],
        "cli": ["CLI"],
        "gtest": ["gtest", "gmock"],
        "hwy": ["hwy"],
        "z": ["zconf.h", "zlib.h"],
    }.items():
        for d in dirs:
            ctx.symlink("%s/include/%s" % (prefix, d), "%s/%s" % (name, d))
    ctx.symlink(prefix + "/include/eigen3", "eigen")
    ctx.symlink(prefix + "/lib/R/include", "r")
    ctx.symlink(prefix + "/lib/R/library/Rcpp/include", "rcpp")
    ctx.symlink(prefix + "/lib/R/library/RcppEigen/include", "rcppeigen")
    absl = sorted([
        "-l" + f.basename[3:-2]
        for f in ctx.path(prefix + "/lib").readdir()
        if f.basename.startswith("libabsl_") and f.basename.endswith(".a")
    ])
    ctx.file("env.bzl", "PREFIX = %r\nABSL_LIBS = %r\n" % (prefix, absl))
    ctx.template("BUILD", ctx.attr.build_file)

conda_repository = repository_rule(
    implementation = _impl,
    environ = ["COPPICE_CACHE", "XDG_CACHE_HOME"],
    attrs = {
        "build_file": attr.label(),
        "lock": attr.label(),
        "_ensure": attr.label(default = "//tools:conda/ensure_env.sh"),
    },
)
