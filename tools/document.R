# Usage: Rscript document.R [PACKAGE_FOLDER]. Rewrites RcppExports, NAMESPACE and man/.
own <- file.path(Sys.getenv("BUILD_WORKSPACE_DIRECTORY"), "rpkg")
package <- c(commandArgs(trailingOnly = TRUE), own)[1]
Rcpp::compileAttributes(package)
# roxygen looks for a link's page in the installed package. R CMD check follows the links instead.
withCallingHandlers(roxygen2::roxygenise(package, load_code = "source"), message = function(note) {
  if (grepl("Could not resolve link", conditionMessage(note))) invokeRestart("muffleMessage")
})
