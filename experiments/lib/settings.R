usage <- "Usage: tools/bazel run //experiments:%s -- [OPTION...]

  --out DIR          Folder for the files (default: results/ in the workspace)
  --seed S           Picks the true trees and the data (default: 1)
  --sampler-seed S   Changes the chains alone (default: the seed)
  --replicates N     Data sets in each cell (default: 100 for the paper's figures)
  --threads N        Changes no result (default: all cores)
  --keep-data DIR    Also writes each row's data and true tree
"

refuse <- function(...) stop(errorCondition(paste0(...), class = "coppice_input_error"))

# An option that is not given is NULL, but for `out` and `seed`. Seeds stay text, as they may have
# more digits than a double.
read_settings <- function(name, words) {
  if (any(words %in% c("--help", "-h"))) {
    cat(sprintf(usage, name))
    quit()
  }
  words <- unlist(strsplit(sub("^(--[a-z-]+)=", "\\1\n", words), "\n"))
  known <- regmatches(usage, gregexpr("--[a-z-]+(?= [A-Z])", usage, perl = TRUE))[[1]]
  settings <- list(
    name = name, out = file.path(Sys.getenv("BUILD_WORKSPACE_DIRECTORY", "."), "results"),
    seed = "1"
  )
  while (length(words) > 0) {
    if (!words[1] %in% known) refuse("There is no option ", words[1], ". Try --help.")
    if (length(words) < 2 || words[2] %in% known) refuse(words[1], " needs a value.")
    settings[[chartr("-", "_", substring(words[1], 3))]] <- read_value(words[1], words[2])
    words <- words[-(1:2)]
  }
  for (folder in c(settings$out, settings$keep_data)) {
    dir.create(folder, showWarnings = FALSE, recursive = TRUE)
    if (!dir.exists(folder) || file.access(folder, 2) != 0) refuse("Cannot write in ", folder, ".")
  }
  settings
}

read_value <- function(option, text) {
  is_count <- option %in% c("--replicates", "--threads")
  if (is_count && !grepl("^[1-9][0-9]{0,8}$", text)) {
    refuse(option, " needs a whole number from 1, not \"", text, "\".")
  }
  if (endsWith(option, "seed") && !grepl("^[0-9]{1,20}$", text)) {
    refuse(option, " needs a whole number from 0, not \"", text, "\".")
  }
  if (is_count) as.integer(text) else text
}

replicates_or <- function(default) c(settings$replicates, default)[1]
