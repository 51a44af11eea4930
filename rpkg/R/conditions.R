abort_input <- function(...) {
  stop(errorCondition(paste0(...), class = c("coppice_input_error", "coppice_error")))
}

# The C++ code calls these two.
abort_core <- function(text, is_input) {
  if (is_input) abort_input(in_r_words(text))
  stop(errorCondition(in_r_words(text), class = "coppice_error"))
}

notify <- function(text) {
  notice <- simpleMessage(paste0(in_r_words(text), "\n"))
  class(notice) <- c("coppice_notice", class(notice))
  message(notice)
}

warn_unconverged <- function(...) {
  warning(warningCondition(paste0(...), class = "coppice_unconverged"))
}

# The core names options as the command line does: --start-tree is `start_tree` here.
in_r_words <- function(text) {
  text <- iconv(text, "UTF-8", "UTF-8", sub = "byte")
  text <- gsub("There is no option --", "There is no argument --", text, fixed = TRUE)
  text <- gsub("`?coppice resume( DIR)?`?", "extend_run()", text)
  options <- gregexpr("(?<![^\\s(])--[a-z][a-z-]*", text, perl = TRUE)
  regmatches(text, options) <- lapply(regmatches(text, options), function(option) {
    sprintf("`%s`", sub("^param$", "params", chartr("-", "_", substring(option, 3))))
  })
  text
}

check_number <- function(x, name, lower = -Inf, upper = Inf, whole = FALSE) {
  is_number <- is.numeric(x) && length(x) == 1 && is.finite(x)
  if (!is_number || x < lower || x > upper || (whole && x != round(x))) {
    abort_input(
      "`", name, "` must be ", if (whole) "a whole number" else "a number", " from ", lower,
      if (is.finite(upper)) paste(" to", upper), "."
    )
  }
  x
}

check_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) abort_input("`", name, "` must be TRUE or FALSE.")
  x
}

check_choice <- function(x, name, choices) {
  if (!is_string(x) || !x %in% choices) {
    abort_input("`", name, "` must be one of ", toString(dQuote(choices, FALSE)), ".")
  }
  x
}

check_named <- function(x, name, example) {
  if (length(x) > 0 && (is.null(names(x)) || anyNA(names(x)) || !all(nzchar(names(x))))) {
    abort_input("Each element of `", name, "` needs a name, as in ", example, ".")
  }
  x
}

# For a method that must take `...`, where a misspelt argument would pass unseen.
check_no_dots <- function(...) {
  if (...length() > 0) {
    name <- c(...names(), "")[1]
    if (nzchar(name)) abort_input("There is no argument `", name, "`.")
    abort_input("`...` must be empty.")
  }
}

check_fit <- function(fit) {
  if (!inherits(fit, "coppice_fit")) {
    abort_input("`fit` must be what sample_trees() or read_run() returns.")
  }
  fit
}

is_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x) && is.null(dim(x))

as_path <- function(x, name) {
  if (!is_string(x)) abort_input("`", name, "` must be a path.")
  path.expand(x)
}

# Calls work(progress), where progress is NULL or a function(done, status) that shows one line. A
# terminal has it redrawn; a log gets a new one now and then.
with_progress_line <- function(work) {
  if (!isTRUE(getOption("coppice.progress", interactive()))) {
    return(work(NULL))
  }
  redraw <- interactive() || isatty(stderr())
  width <- getOption("width") - 1
  due <- proc.time()[["elapsed"]] + 0.5
  shown <- FALSE
  on.exit(if (shown && redraw) cat("\r", strrep(" ", width), "\r", sep = "", file = stderr()))
  work(function(done, status) {
    now <- proc.time()[["elapsed"]]
    if (now >= due) {
      due <<- now + if (redraw) 0.2 else 15
      shown <<- TRUE
      done <- min(max(done, 0, na.rm = TRUE), 1)
      line <- sprintf("[%-20s] %3.0f%% %s", strrep("=", 20 * done), 100 * done, status)
      line <- if (redraw) c("\r", format(strtrim(line, width), width = width)) else c(line, "\n")
      cat(line, sep = "", file = stderr())
    }
  })
}
