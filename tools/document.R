# Usage: Rscript document.R [PACKAGE_FOLDER]. Rewrites RcppExports, NAMESPACE and man/.
package <- c(commandArgs(trailingOnly = TRUE), file.path(Sys.getenv("BUILD_WORKSPACE_DIRECTORY"), "rpkg"))[1]
Rcpp::compileAttributes(package)
roxygen2::roxygenise(package, load_code = "source")
