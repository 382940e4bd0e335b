# Publishes the statements, without their corrections. Started by hand: see docs/distribuer.md.
name: Publier le site

on:
  workflow_dispatch:
    inputs:
      tp:
        description: Les TP à publier, séparés par des espaces (si rien n’est écrit, tous, évaluation comprise)
        default: tp1 tp2 tp3 tp4 tp5

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - name: Construire le site
        env:
          TP: ${{ inputs.tp }}
        run: |
          read -ra names <<< "$TP"
          dicos distribuer --format site --vers "$RUNNER_TEMP/site" "${names[@]}"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
