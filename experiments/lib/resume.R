# Unfinished work is kept in the output folder, under a name that holds all that it depends on.

work_file <- function(name) {
  key <- c(settings$name, packageDescription("coppice")$Version, settings$seed)
  key <- c(key, unlist(settings[c("sampler_seed", "replicates", "keep_data")]))
  folder <- file.path(settings$out, paste0(".unfinished-", substr(rlang::hash(key), 1, 12)))
  dir.create(folder, showWarnings = FALSE)
  file.path(folder, name)
}

remember <- function(name, value) {
  file <- work_file(paste0(name, ".rds"))
  if (!file.exists(file)) {
    force(value)
    saveRDS(value, paste0(file, ".part"), compress = FALSE)
    file.rename(paste0(file, ".part"), file)
  }
  readRDS(file)
}

forget_work <- function() unlink(dirname(work_file("any")), recursive = TRUE)
