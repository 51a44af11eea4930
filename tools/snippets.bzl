"""Tests that the shell and R snippets of the manual run."""

load(":r.bzl", "r_test")

def snippet_tests(name, pages):
    """Declares a test for each Markdown page, and a suite called `name` of them all.

    Args:
      name: the suite's name.
      pages: the pages, which must be in the calling package.
    """
    tests = [page.removesuffix(".md").lower() + "_test" for page in pages]
    for page, test in zip(pages, tests):
        r_test(
            name = test,
            args = ["$(rootpath %s)" % page, "$(rootpath //core/cli:coppice)", "$(rootpaths //docs:examples)"],
            command = "tools/run_snippets.sh",
            data = [page, "//core/cli:coppice", "//docs:examples", "//tools:run_snippets.sh"],
            deps = ["//rpkg"],
        )
    native.test_suite(name = name, tests = tests)
