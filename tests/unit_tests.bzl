"""One test per *_test.cc. A *_long_test.cc is tagged `long` and left to .ci/full."""

def unit_tests(name, deps, data = []):
    """Declares the tests of a folder, and a suite called `name` of the quick ones.

    Args:
      name: the suite's name.
      deps: the libraries under test.
      data: files that the tests read.
    """
    for source in native.glob(["*_test.cc"]):
        long = source.endswith("_long_test.cc")
        native.cc_test(
            name = source.removesuffix(".cc"),
            size = "enormous" if long else "medium",
            srcs = [source],
            data = data,
            tags = ["long", "manual"] if long else [],
            deps = deps + ["@conda//:gtest_main"],
        )
    native.test_suite(name = name)
