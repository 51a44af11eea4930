sh_test(
    name = "paper_test",
    size = "large",
    srcs = ["paper_test.sh"],
    data = [
        "//core/cli:coppice",
        "//experiments:fig6",
        "//experiments:paper",
    ],
)
