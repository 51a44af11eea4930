# Usage: Rscript main.R FOLDER NAME [OPTION...]. Runs FOLDER/NAME.R, which finds ready:
#   settings                  out, seed, sampler_seed, replicates, threads and keep_data
#   replicates_or(default)    the number of replicates
#   remember(name, value)     a value that is computed once, even across an interruption
#   save_figure()             the PDF, PNG, CSV and provenance; see lib/output.R
#   theme_paper()             the one style; see lib/style.R
library(coppice)
library(ggplot2)
library(patchwork)

arguments <- commandArgs(trailingOnly = TRUE)
for (file in list.files(file.path(arguments[1], "lib"), full.names = TRUE)) source(file)
run_experiment <- function(name) {
  source(file.path(arguments[1], paste0(name, ".R")), local = new.env())
}

options(coppice.progress = TRUE, warn = 1)
grDevices::pdf(NULL)
tryCatch(
  {
    settings <- read_settings(arguments[2], arguments[-(1:2)])
    run_experiment(arguments[2])
    forget_work()
  },
  coppice_input_error = function(error) {
    message("error: ", conditionMessage(error))
    quit(status = 2)
  },
  interrupt = function(interrupt) {
    message("\nInterrupted. The same command goes on from here.")
    quit(status = 130)
  }
)
