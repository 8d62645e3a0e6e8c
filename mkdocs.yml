site_name: subreg
site_description: Learn readable multi-tier grammars and automata from word lists and treebanks
strict: true
# So that the links work when the site is opened as files. docs/search/main.js does that for the search.
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2
extra_css: [site.css]
hooks: [tools/site_hooks.py]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start: index.md
  - concepts.md
  - Tutorials:
      - tutorials/phonology.md
      - tutorials/syntax.md
      - tutorials/stress.md
      - tutorials/learnability.md
  - Questions:
      - how-to/learners.md
      - how-to/weighted.md
      - how-to/robust.md
      - how-to/hypotheses.md
      - how-to/nonce-words.md
      - how-to/syntax.md
      - how-to/stress-learning.md
      - how-to/stress-systems.md
      - how-to/evaluation.md
      - how-to/pictures.md
      - how-to/hierarchy.md
      - how-to/contexts.md
      - how-to/classes.md
      - how-to/automata.md
      - how-to/merging.md
      - how-to/probabilistic.md
      - how-to/studies.md
      - how-to/clusters.md
      - how-to/extending.md
  - Reference:
      - reference/commands.md
      - reference/output.md
      - reference/input.md
      - reference/treebanks.md
      - reference/ipa.md
      - reference/notation.md
      - reference/model-files.md
      - reference/python.md
      - reference/limits.md
  - Methods:
      - methods/exact.md
      - methods/real-data.md
  - Results:
      - results/lexicons.md
      - results/syntax.md
      - results/stress-rules.md
      - results/merging.md
      - results/stress-study.md
      - results/classes.md
      - results/sharing.md
      - results/benchmarks.md
  - Project:
      - development.md
