name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        # In a project made with --out, put the tool's git URL in place of the dot.
        run: pip install .
      - name: Cache the models and corpora
        uses: actions/cache@v5
        with:
          path: |
            ~/.cache/conceptual-shadows/pipelines
            ~/.cache/conceptual-shadows/corpora
            ~/.cache/huggingface
          key: models-${{ hashFiles('*.toml', 'generator/conceptual_shadows/readers/downloads.py') }}
          restore-keys: models-
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build
        run: |
          shadows build
          mkdocs build --strict
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
