# Processor seconds of mirt at its defaults: one fit, then DIF by the last column.
# Usage: Rscript mirt.R ANSWERS.csv ITEMS_TO_TEST
suppressMessages(library(mirt))
given <- commandArgs(TRUE)
table <- read.csv(given[1])
items <- table[-ncol(table)]
group <- factor(table[[ncol(table)]])
seconds <- function(work) sum(system.time(work)[1:2])

fit <- seconds(mirt(items, 1, "graded", verbose = FALSE))
equal <- seconds(model <- multipleGroup(items, 1, group, itemtype = "graded", verbose = FALSE,
  invariance = c(names(items), "free_means", "free_var")))
freed <- c("a1", paste0("d", seq_len(length(unique(items[[1]])) - 1)))
tests <- seconds(found <- DIF(model, freed, scheme = "drop", items2test = seq_len(as.integer(given[2])),
  verbose = FALSE))
cat(fit, equal, tests, found$X2, "\n")
