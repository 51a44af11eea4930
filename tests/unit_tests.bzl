"""One test per *_test.cc."""

def unit_tests(name, deps, data = []):
    """Declares the tests of a folder, and a suite called `name` of them.

    Args:
      name: the suite's name.
      deps: the libraries under test.
      data: files that the tests read.
    """
    for source in native.glob(["*_test.cc"]):
        native.cc_test(
            name = source.removesuffix(".cc"),
            size = "large",
            srcs = [source],
            data = data,
            deps = deps + ["@conda//:gtest_main"],
        )
    native.test_suite(name = name)
