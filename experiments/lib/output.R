# Writes NAME.pdf, NAME.png, NAME.csv and NAME.provenance.txt, whose bytes depend on the arguments
# alone. `table` is a data frame, or the lines of a CSV file. `provenance` is lines such as
# "model: JC2", to which the version and the seeds are added. Sizes are in inches.
save_figure <- function(name, plot, table, height, width = page_width, provenance = NULL) {
  path <- file.path(settings$out, name)
  provenance <- add_provenance(provenance)
  if (is.data.frame(table)) table <- c(paste("#", provenance), csv_lines(table))
  writeLines(table, paste0(path, ".csv"))
  writeLines(c(paste("figure:", name), provenance), paste0(path, ".provenance.txt"))

  # A file name is a format to R's devices, so they write where no "%" can be.
  drawn <- tempfile(fileext = c(".png", ".pdf"))
  ggsave(drawn[1], plot, ragg::agg_png, width = width, height = height, dpi = 300, bg = "white")
  ggsave(drawn[2], plot, cairo_pdf, width = width, height = height, family = paper_font)
  # Cairo stamps the time into a PDF.
  flags <- c("--remove-info", "--remove-metadata", "--deterministic-id", "--replace-input")
  stopifnot(
    system2("qpdf", c(flags, shQuote(drawn[2]))) == 0,
    file.copy(drawn, paste0(path, c(".png", ".pdf")), overwrite = TRUE)
  )
  message("Wrote ", normalizePath(settings$out), "/", name, ".{pdf,png,csv}")
}

add_provenance <- function(lines) {
  lines <- c(
    lines,
    paste("version:", packageDescription("coppice")$Version), paste("seed:", settings$seed),
    paste("sampler-seed:", c(settings$sampler_seed, settings$seed)[1])
  )
  is_added <- seq_along(lines) > length(lines) - 3
  lines[!(is_added & duplicated(chartr("_", "-", sub(":.*", "", lines))))]
}

# Numbers have six significant figures, and flags are spelt as in a study's file.
csv_lines <- function(table) {
  cells <- lapply(table, function(column) {
    text <- if (is.double(column)) sprintf("%.6g", column) else as.character(column)
    if (is.double(column)) text <- ifelse((column %% 1) %in% 0, sprintf("%.0f", column), text)
    if (is.logical(column)) text <- tolower(text)
    text[is.na(column)] <- "NA"
    ifelse(grepl("[\",]", text), paste0("\"", gsub("\"", "\"\"", text), "\""), text)
  })
  c(paste(names(table), collapse = ","), do.call(paste, c(unname(cells), sep = ",")))
}

# Writes NAME.nwk, a tree on each line.
save_trees <- function(name, trees) {
  ape::write.tree(trees, file.path(settings$out, paste0(name, ".nwk")), digits = 17)
}
