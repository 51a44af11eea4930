# Usage: Rscript build_vignettes.R PACKAGE_FOLDER
# Leaves inst/doc and the vignette index as `R CMD build` would, using the installed package.
package <- normalizePath(commandArgs(trailingOnly = TRUE))
tools::buildVignettes(dir = package, tangle = TRUE)
built <- tools::pkgVignettes(dir = package, output = TRUE, source = TRUE)
dir.create(file.path(package, "build"))
saveRDS(tools:::.build_vignette_index(built), file.path(package, "build", "vignette.rds"))
made <- c(built$outputs, unlist(built$sources))
dir.create(file.path(package, "inst", "doc"))
stopifnot(file.copy(c(built$docs, made), file.path(package, "inst", "doc")), file.remove(made))
