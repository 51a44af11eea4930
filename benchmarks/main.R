# Usage: Rscript main.R ROOT NAME [WORD...]. Runs benchmarks/NAME.R after the files of lib/.
arguments <- commandArgs(trailingOnly = TRUE)
options(warn = 1, width = 200, scipen = 9, benchmarks.root = arguments[1])
folder <- file.path(arguments[1], "benchmarks")
for (file in list.files(file.path(folder, "lib"), full.names = TRUE)) source(file)
words <- arguments[-(1:2)]
tryCatch(
  invisible(source(file.path(folder, paste0(arguments[2], ".R")))),
  benchmark_usage = function(error) {
    message("error: ", conditionMessage(error))
    quit(status = 2)
  }
)
