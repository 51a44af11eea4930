# Usage: Rscript check.R TARBALL. Runs R CMD check --as-cran offline, and fails on a warning.
tarball <- normalizePath(commandArgs(trailingOnly = TRUE))
index <- file.path(tempdir(), "src", "contrib")
dir.create(index, recursive = TRUE)
invisible(file.create(file.path(index, "PACKAGES")))
profile <- tempfile()
writeLines(sprintf('options(repos = c(CRAN = "file://%s"))', tempdir()), profile)
Sys.setenv(
  R_PROFILE_USER = profile, R_LIBS = "", `_R_CHECK_CRAN_INCOMING_REMOTE_` = "false",
  `_R_CHECK_SYSTEM_CLOCK_` = "false", R_PARALLELLY_AVAILABLECORES_METHODS = "system"
)
setwd(tempdir())
status <- system2("R", c("CMD", "check", "--as-cran", "--no-manual", shQuote(tarball)))
if (status != 0) writeLines(utils::tail(readLines("coppice.Rcheck/00install.out"), 20))
verdict <- grep("^Status", readLines("coppice.Rcheck/00check.log"), value = TRUE)
quit(status = as.integer(status != 0 || grepl("WARNING|ERROR", verdict)))
