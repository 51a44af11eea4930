# Runs the examples of every help page, and fails on a warning.
options(warn = 2)
pages <- tools::Rd_db("coppice")
library(coppice)
setwd(tempdir())
pdf(NULL)
for (page in pages) {
  script <- tempfile()
  tools::Rd2ex(page, script)
  if (file.exists(script)) source(script, local = new.env(), echo = TRUE)
}
