# Usage: Rscript lint.R FILE...
# Scripts share functions by source(), which lintr cannot follow, so only the package has its use
# of names checked.
lint_file <- function(path) {
  found <- lintr::lint(path)
  is_usage <- vapply(found, function(lint) lint$linter == "object_usage_linter", NA)
  found[startsWith(path, "rpkg/R/") | !is_usage]
}
options(lintr.linter_file = normalizePath(".lintr"))
found <- lapply(commandArgs(trailingOnly = TRUE), lint_file)
invisible(lapply(found[lengths(found) > 0], print))
quit(status = as.integer(any(lengths(found) > 0)))
