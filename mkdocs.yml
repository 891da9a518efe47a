site_name: Conceptual Shadows
site_description: What is inside an embedding, one pixel per dimension.
# The address at which you publish, such as https://NAME.github.io/REPOSITORY/. Instant navigation
# and the "not found" page need it.
site_url: !ENV [SITE_URL, ""]

theme:
  name: material
  font: false  # the site asks no other host for anything
  icon:
    logo: material/grid
  features:
    - navigation.instant
    - navigation.footer
    - navigation.sections
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo
      toggle: {icon: material/weather-sunny, name: Switch to light}

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables
  - pymdownx.details
  - pymdownx.superfences
  - toc: {permalink: true}

extra_css:
  - report/assets/shadows.css
extra_javascript:
  - {path: report/assets/main.js, type: module}

# The hook lets conceptual_shadows refresh a missing or stale report.
hooks:
  - hooks.py

not_in_nav: |
  /report/*/

# A build adds new sections here, and turns those that do not apply into comments.
nav:
  - Home: index.md
  - Report:
      - The embedding: report/index.md
      - Layout: report/layout/index.md
      - Register: report/register/index.md
      - Dimensions: report/dimensions/index.md
      - Readable axes: report/axes/index.md
      - Concepts: report/concepts/index.md
      # (not in this report) - Columns: report/columns/index.md
      # (not in this report) - What to fix: report/fixes/index.md
      - Parts of speech: report/pos/index.md
      - Case studies: report/cases/index.md
      - Mistakes: report/errors/index.md
      - Text convolution: report/cnn/index.md
      # (not in this report) - Comparison: report/compare/index.md
      - What would help: report/edit/index.md
      - Explore: report/explore/index.md
      - The paper's claims: report/claims/index.md
  - Manual:
      - Getting started: getting-started.md
      - Look at words: words.md
      - Understand a corpus: corpus.md
      - Compare embeddings: compare.md
      - Mend an embedding: mend.md
      - Explain a model: explain.md
      - Publish a report: publish.md
      - Reference: reference.md
      - Methods: method.md
      - Performance: performance.md
      - Architecture: architecture.md
