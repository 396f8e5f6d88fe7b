"""The privacy floors, and the thresholds that change a verdict, each with its reason.

A verdict is whether a finding is raised and how severe it is, or whether a column or a person is
left out. Search grids, sampling caps and the parameters of statistical models stay by their use.
The manual states many of these values, and docs/audit.md the error rates that they lead to.
"""

from typing import Final

# Privacy

FEWEST_SHOWN: Final = 5
"""A category, summary or branch of fewer people could point to one, so no report shows it."""
FEWEST_SHARED: Final = 10
"""The same for model files, which travel further, and for subgroups, whose outcomes are given."""
POOLED: Final = "(rarer values)"
"""What such categories are called together."""

# Who is left out

MOST_BLANK: Final = 0.2
"""With a larger share of a test blank, a person has no score: in a study, or from a saved model."""
MOST_LOST_TO_OTHER_COLUMNS: Final = 0.2
"""If blanks in other features would cost more of those who took the test, those features go."""
FEWEST_LEFT_IN_A_CLASS: Final = 10
"""Incomplete forms stay if leaving them out would leave fewer, and so end the study."""

# Blanks that tell the outcome

BLANKS_ALPHA: Final = 0.01
"""The chance of a false alarm, over all the patterns of blanks that are tested."""
BLANKS_LEAST_GAP: Final = 0.02
"""Between the groups' shares with a pattern. A smaller one lends a model under .01 of AUC."""
BLANKS_DECISIVE_GAP: Final = 0.5
"""That is an AUC of .75 from blanks alone, which is critical."""

# Stand-ins: columns that give the outcome away

STAND_IN_MOST_ERROR: Final = 0.05
"""The balanced error up to which a column restates the outcome."""
STAND_IN_MOST_ERROR_AS_IN_WEKA: Final = 0.03
"""WEKA learns from every column, so only one that all but copies the class is withheld."""
STAND_IN_HONEST_ERROR: Final = 0.12
"""The balanced error of the best honest predictor, which a stand-in must beat beyond chance."""
STAND_IN_ALPHA: Final = 0.05
"""The chance, over all the columns, that an honest one seems to beat that or to be one group's."""
STAND_IN_ALPHA_IF_PARTIAL: Final = 0.001
"""Stricter for a value or blank that gives only some people away, since the column has more."""
STAND_IN_LEAST_FOR_A_COPY: Final = 20
"""Among this many people, a column that matches the outcome without exception is no accident."""
STAND_IN_LEAST_OTHERS: Final = 59
"""None of this many puts a value's share among them below 5%, with 95% confidence."""
STAND_IN_LEAST_SHARE: Final = 0.1
"""A one-sided value that less of its group has gives away too few people to matter."""
STAND_IN_LEAST_RATIO: Final = 8
"""How many times commoner in one group a blank or a prefix must be. Sites differ by less."""
SCORE_LEAST_VALUES: Final = 6
"""A score is never a stand-in. With fewer values, a column is a code or a level and no score."""
SCORE_MOST_WITH_ONE_VALUE: Final = 0.9
"""Nor is it a score if this share of either group has one value, such as 0 for 'not assessed'."""
SCORE_WIDEST_GAP: Final = 10
"""No screen parts the groups' means by so many standard deviations within the groups."""

# Copied and made-up rows

COPIES_LEAST_SHARE: Final = 0.1
"""Copies flatter a model, and are grouped, from this share of one side's rows or half it of all."""
COPIES_LEAST_ROWS: Final = 5
"""Fewer repeats can be chance, however small the file."""
COPIES_LOPSIDED: Final = 3
"""With this many times the other side's share of copies, a side was oversampled."""
COPIES_PASTED_RATIO: Final = 8
"""A pattern with this many rows for each neighbour, and one more, is one row pasted."""
MADE_UP_LEAST_EXCESS: Final = 0.04
"""The excess share of very close rows, beyond sampling error, that real clumps do not give."""

# A circular outcome. Each bar is a log likelihood ratio, of a step against a logistic curve.

CIRCULAR_CERTAIN: Final = 4.2
"""The bar for `circular-outcome`: odds of about 67 to 1, which true signals seldom reach."""
CIRCULAR_SUSPICIOUS: Final = 3.0
"""The bar for `near-rule`: odds of 20 to 1."""
CIRCULAR_FLAWLESS_SUM: Final = 3.5
"""The bar for a sum with no exception, as real assessments almost always have some."""
CIRCULAR_FLAWLESS_AND_CROWDED: Final = 1.0
"""The same with many people on both sides of the cut, where an assessment would differ."""
CIRCULAR_FLAWLESS_AND_PUBLISHED: Final = 0.5
"""The same at the published cut-off, which nobody had to search for."""
CIRCULAR_LEAST_PAIRS_ACROSS: Final = 4
"""A cut is crowded with this many pairs of people who are a point apart across it."""
CIRCULAR_LEAST_SHARE_BESIDE: Final = 0.025
"""In a large file it also needs this share of people on each side, or size alone would do."""
CIRCULAR_SMALL_COHORT: Final = 100
"""Fewer people, counted as if the groups were equal, are often separable by luck."""
CIRCULAR_PEOPLE_FOR_A_UNIT: Final = 45
"""So a flawless sum's bar rises by 1 for every so many short, and the certain bar by 1.5."""
CIRCULAR_MOST_FOR_A_DIP: Final = 10.0
"""The most that a valley between two humps raises a bar, so that a rule there is still found."""
CIRCULAR_MOST_LABEL_NOISE: Final = 0.09
"""The share of labels that may break a rule: 5%, with room for chance in a small cohort."""
CIRCULAR_MOST_HELD_OUT_ERROR: Final = 0.12
"""The same for a fitted rule on held-out people, where its weights add errors of their own."""
CIRCULAR_STRONG_ITEM_Z: Final = 3.0
"""From here the other items explain an item's exceptions, so it is only a strong item."""
EXCELLENT_AUC: Final = 0.95
"""The steepest curve that is taken as real without a penalty: about the best screens reach."""
EXCEPTIONAL_AUC: Final = 0.995
"""The steepest that is taken as real at all."""

# Too good to be true

TOO_GOOD_AUC: Final = 0.99
"""Screens seldom reach this against an independent assessment."""
TOO_GOOD_ALPHA: Final = 0.05
"""The chance allowed that one of many columns puts its few people in order by luck."""

# People in two files

OVERLAP_ALPHA: Final = 1e-4
"""For equal rows to outnumber look-alikes. It is small because matched people are left out."""
OVERLAP_LEAST_LOG_LR: Final = 5.0
"""For equal answers to go with equal columns: odds of about 150 to 1, after the search penalty."""
OVERLAP_FEWEST_MATCHES: Final = 3
"""On a short form, one or two matches can be chance however rare they look."""
OVERLAP_LONG_FORM_CHANCE: Final = 1e-6
"""Where fewer matches than this are expected by chance, two are enough."""
OVERLAP_RARE_ROW: Final = 0.05
"""A row with less chance of a look-alike is one person, however often it is repeated."""
OVERLAP_ODDS_AGAINST_AN_ID: Final = 10.0
"""Prior odds against one person, for each id that the files could share by accident."""
OVERLAP_VETO_ODDS: Final = 20
"""Answers that are this much likelier from strangers overrule equal ids."""

# How children were recorded

CONFOUND_ALPHA: Final = 0.01
"""The chance of a false alarm, over all the facts about the recordings."""
CONFOUND_ALPHA_IF_FLAWLESS: Final = 0.05
"""For one fact that sorts every child. A few children could never reach the stricter level."""
CONFOUND_CRITICAL_AUC: Final = 0.75
"""From here the way of recording would pass for a good screen by itself."""

# Answer patterns that are too frequent

PATTERN_LEAST_PEOPLE: Final = 10
"""Fewer people share a pattern by chance."""
PATTERN_LEAST_SHARE: Final = 0.01
"""A rarer pattern cannot move a large file's figures."""
PATTERN_TIMES_ITS_NEIGHBOURS: Final = 6
"""No natural pattern is this many times as common as those one answer away."""
PATTERN_SHORTEST_BLOCK: Final = 50
"""A shorter run of a few patterns can come from one family, class or clinic."""
PATTERN_BLOCK_SURPRISAL: Final = 30.0
"""Minus the log chance of such a run. It is high because every run in the file was looked at."""

# A block with one label

LABEL_BLOCK_SHORTEST: Final = 30
"""A shorter run says too little about its answers."""
LABEL_BLOCK_LEAST_ELSEWHERE: Final = 20
"""Of each outcome outside the block, to show what is usual."""
LABEL_BLOCK_LEAST_EXCESS: Final = 0.2
"""In the share of sums that point the other way. Sites can differ by less."""
LABEL_BLOCK_LEAST_Z: Final = 5.0
"""For that excess. It is high because the block was picked for its length."""

# The item analysis

DIF_LEAST_SHIFT: Final = 0.35
"""In logits. A smaller gap is not flagged, and a true half logit nearly always passes this."""
DIF_FEWEST_IN_A_GROUP: Final = 30
"""With fewer, the likelihood ratio is too far from its chi-squared distribution."""
ONE_TRAIT_MOST_SRMSR: Final = 0.05
"""With larger residual correlations, one trait does not fit (Maydeu-Olivares 2013)."""
ONE_TRAIT_ALPHA: Final = 0.01
"""Stricter than usual, as the test of those is rough in small samples."""

# Items keyed backwards

KEYING_ALPHA: Final = 0.01
"""The chance of a false alarm, over all the items."""
KEYING_LEAST_CORRELATION: Final = 0.1
"""An item that is less negative than this is only weak, however large the file."""

# A code such as 99 among a total's scores

PILE_LEAST_RATIO: Final = 3
"""To the counts of the nearest scores. A table of standard scores makes smaller lumps."""
PILE_G: Final = 20.0
"""The likelihood-ratio chi-squared for that excess, which chance gives once in 100,000 or so."""

# Small samples, blanks and ages

ENOUGH_IN_A_GROUP: Final = 100
"""The least for a validation study (Collins, Ogundimu and Altman 2016)."""
FEW_IN_A_GROUP: Final = 50
"""With under half of that, the note becomes a warning."""
FEW_FOR_A_FEATURE: Final = 5
"""Problems in a logistic regression are common below five (Vittinghoff and McCulloch 2007)."""
MISSING_WARNING_SHARE: Final = 0.1
"""With this share of rows blank or left out, figures may be biased (Bennett 2001)."""
AGE_WARNING_SHARE: Final = 0.05
"""Fewer people outside the form's ages are strays, and not another population."""

KEY_SPLIT_Z = 2.58
"""Backward items whose correlation with the rest is so many standard errors below zero were keyed
wrongly. Even unrelated answers reach that in only one file of 200."""
KEY_CONFIRMED_Z = 1.64
"""An item that goes with the rest by so many standard errors does not run the wrong way round."""
KEY_BACKWARD_CORRELATION = 0.7
"""A column named as the total that falls so closely with the sum was keyed the other way round."""
KEY_END_OF_SCALE = 0.25
"""Of the range. With the cut-off so near the bottom, no clinic's median is so near the top."""
KEY_MISMATCH_SHARE = 0.2
"""A total that differs from the sum in this share of rows was keyed otherwise, not mistyped."""

# Who was assessed

VERIFIED_FIRST_G: Final = 16.0
"""The likelihood-ratio chi-squared for a first change, with the score, in the share assessed.
Allowing for the search over cut-offs, chance gives that in about one file of a thousand."""
VERIFIED_FURTHER_G: Final = 11.0
"""Once there is one, less is asked of the next, since a missed change leaves bias."""
VERIFIED_LEAST_RATIO: Final = 1.2
"""Between the shares assessed. Less hardly moves a figure."""
VERIFIED_MOST_LEFT: Final = 1 / 3
"""A weight column that leaves no more of the correction to do, in logs, was made for that."""
VERIFIED_FEWEST: Final = 5
"""Fewer assessed people cannot stand for the others with their scores."""

# Confounding by site, source, age or sex

WEIGHTS_LEAST_SHARE: Final = 0.1
"""Of the people, as the effective sample size. With less, a few weights decide every figure."""
CONFOUNDING_LEAST_LOSS: Final = 0.05
"""Of AUC within levels, unless that is over half of all that the score has above chance."""
CONFOUNDING_LOSS_Z: Final = 2.58
"""For that loss. One-sided, over four such columns, chance gives it in one cohort of fifty."""
CONFOUNDING_LEFT_Z: Final = 3.1
"""Once confounding is shown, what is left within levels must beat chance by this much."""
CONFOUNDING_FEWEST: Final = 5
"""With fewer cases, or others, who share a level with the other group, nothing can be estimated."""

# Relatives with no id

RELATED_LEAST_Z: Final = 4.0
"""For people to share their outcome more with their nearest neighbour than with the next few."""
