refuse <- function(...) stop(errorCondition(paste0(...), class = "benchmark_usage"))

# Reads the options that `usage` lists. One whose value is shown as N takes numbers, with commas
# between them; "(default: X)" gives a default. Other words go to `paths`.
read_settings <- function(usage, words) {
  if (any(words %in% c("--help", "-h"))) {
    cat(usage)
    quit()
  }
  lines <- grep("^  --", strsplit(usage, "\n")[[1]], value = TRUE)
  known <- sub("^  (\\S+).*", "\\1", lines)
  given <- ifelse(
    grepl("\\(default: \\S+\\)", lines), sub(".*default: (\\S+)\\).*", "\\1", lines), NA
  )
  paths <- character()
  while (length(words) > 0) {
    if (!startsWith(words[1], "--")) {
      if (!file.exists(words[1])) refuse("There is no file or folder ", words[1], ".")
      paths <- c(paths, normalizePath(words[1]))
      words <- words[-1]
      next
    }
    if (!words[1] %in% known) refuse("There is no option ", words[1], ". Try --help.")
    if (length(words) < 2) refuse(words[1], " needs a value.")
    given[known == words[1]] <- words[2]
    words <- words[-(1:2)]
  }
  values <- Map(read_value, known, given, grepl("^  \\S+ N\\b", lines))[!is.na(given)]
  c(stats::setNames(values, chartr("-", "_", substring(names(values), 3))), list(paths = paths))
}

read_value <- function(option, text, is_number) {
  if (is.na(text) || !is_number) {
    return(text)
  }
  numbers <- suppressWarnings(as.numeric(strsplit(text, ",")[[1]]))
  if (length(numbers) == 0 || anyNA(numbers) || any(numbers <= 0)) {
    refuse(option, " needs a number above 0, not \"", text, "\".")
  }
  numbers
}

`%or%` <- function(value, otherwise) if (is.null(value)) otherwise else value

rows_of <- function(items, row) do.call(rbind, lapply(items, row))

# Prints a Markdown table and, given a folder, saves it as NAME.csv.
show_table <- function(table, name, out = NULL) {
  if (!is.null(out)) {
    dir.create(out, showWarnings = FALSE, recursive = TRUE)
    utils::write.csv(table, file.path(out, paste0(name, ".csv")), row.names = FALSE)
  }
  text <- function(x) if (is.double(x)) vapply(signif(x, 3), format, "") else as.character(x)
  cells <- Map(function(head, x) format(c(head, "---", text(x))), names(table), table)
  cat("", paste("|", do.call(paste, c(unname(cells), sep = " | ")), "|"), "", sep = "\n")
}

geometric_mean <- function(x) exp(mean(log(x)))

interval_text <- function(draws) {
  if (length(unique(draws)) < 2) {
    return("too few seeds")
  }
  ends <- stats::quantile(draws, c(0.025, 0.975), na.rm = TRUE)
  paste(vapply(signif(ends, 3), format, ""), collapse = " to ")
}

# A statistic of the seeds' numbers, on 1,000 resamplings of the seeds.
bootstrap <- function(seeds, statistic) {
  replicate(1000, statistic(sample.int(seeds, replace = TRUE)))
}
