#!/usr/bin/env bash
# Make a packaged model again, from the repository's root: models/train.sh en
# The folders `corpora` and `raw` must hold what docs/models.md lists.
set -euo pipefail

name=${1:-}
lang=${name%%-*}
case "$name" in
  en | en-accurate | en-large | de | de-accurate | de-large) ;;
  *) echo "usage: models/train.sh en|de[-accurate|-large]" >&2; exit 2 ;;
esac

mkdir -p build
written=build/written-$lang.conllu
[ -f "$written" ] || python tools/brackets_to_conllu.py "$lang" "$written" models/data/written/"$lang"/*.txt
labelled=()
for folder in labels more-labels; do
  for labels in "models/data/$folder/$lang"_*.jsonl; do
    texts=$(basename "$labels" .jsonl)
    corpus=build/${folder%labels}$texts.conllu
    if [ "$texts" = en_gap ]; then
      source=corpora/en_gap/gap-development.tsv
    else
      source=raw/$texts.jsonl.gz
      labelled+=("$corpus")
    fi
    [ -f "$corpus" ] || python tools/label_sheets.py corpus "$lang" "$source" "$labels" "$corpus"
  done
done

open=corpora/${lang}_open/train.conllu
gum=corpora/en_gum_open/train.conllu,lang=en,scheme=gum
onto=corpora/en_ontogum/train.conllu,lang=en,scheme=ontonotes
litbank=corpora/en_litbank/train.conllu,scheme=litbank
drama=corpora/de_gerdracor/train.conllu,scheme=gerdracor,words=50000
german=("$open" "$written,share=1.5" build/de_novels.conllu build/de_wikinews.conllu build/more-de_wikinews.conllu
  build/more-de_wikipedia.conllu,words=120000,share=0.7 build/more-de_klexikon.conllu,words=50000,share=0.7)
options=(--lang "$lang" --dev "corpora/${lang}_open/dev.conllu,scheme=general")
if [ "$lang" = en ]; then
  options+=(--dev corpora/en_gum/dev.conllu,scheme=gum --dev corpora/en_litbank/dev.conllu,scheme=litbank
    --gap corpora/en_gap/gap-validation.tsv --winobias corpora/en_winobias/dev.conllu)
else
  options+=(--dev corpora/de_pcc/dev.conllu,scheme=pcc --test corpora/de_pcc/train.conllu,scheme=pcc)
fi
options+=(--checkpoints build/checkpoints --about "models/about/$name.md" -o "src/congruo/models/$name")

case "$name" in
  en)
    congruo train "$open,share=1.3" "$written,share=1.5" "${labelled[@]}" "$gum,share=1.7" "$onto,share=0.3" \
      "$litbank,share=1.2" --epochs 10 "${options[@]}"
    congruo resolve corpora/en_gum_open/train.conllu --model en-accurate --format conllu -o build/en_gum_general.conllu
    congruo train "$open" "$written" build/en_gap.conllu build/en_gum_general.conllu,share=0.7 build/en_news.conllu \
      build/en_novels.conllu build/more-en_news.conllu "$gum" "$onto,share=0.1" "$litbank,share=0.7" \
      --from en --teacher en-accurate --epochs 5 "${options[@]}" ;;
  de)
    congruo train "$open" "$written,share=1.5" "${labelled[@]}" "$gum,share=0.2" "$onto,share=0.5" \
      "$drama,share=0.6" --epochs 6 --seed 1 "${options[@]}"
    [ -d build/de-accurate-1 ] || "$0" de-accurate
    congruo train "${german[@]}" "$gum,share=0.3,words=30000" "$onto,words=50000" "$drama,share=0.3" \
      --from de --teacher build/de-accurate-1 --epochs 4 "${options[@]}" ;;
  en-accurate)
    congruo train "$open" "$written,share=1.3" build/en_gap.conllu,share=0.7 build/en_news.conllu build/en_novels.conllu \
      build/more-en_news.conllu,share=0.6 build/more-en_novels.conllu,words=120000,share=0.6 "$gum,share=1.3" \
      "$onto,share=0.3" "$litbank,share=1.2" --epochs 4 --encoder FacebookAI/roberta-base,layers=10 "${options[@]}" ;;
  de-accurate)
    german+=("$gum,share=0.2" "$onto,share=0.7" "$drama,share=0.5")
    congruo train "${german[@]}" --epochs 4 --encoder FacebookAI/xlm-roberta-base,layers=10 "${options[@]}" \
      -o build/de-accurate-1
    congruo train "${german[@]}" --from build/de-accurate-1 --networks 2 --epochs 3 "${options[@]}" ;;
  en-large)
    congruo train "$open" "$written,share=1.3" build/en_news.conllu build/en_novels.conllu "$gum,share=1.3" \
      "$onto,share=0.3" "$litbank" --epochs 5 --encoder FacebookAI/roberta-large "${options[@]}"
    samples=(build/more-en_news.conllu,words=40000 build/en_gap.conllu,words=20000)
    congruo train "$open,words=120000" "$written,words=30000" "${samples[@]}" "$gum,share=2" "$onto,words=20000" \
      "$litbank,words=110000" --from en-large,rank=16 --epochs 1 "${options[@]}"
    congruo train "$open" "$written" "${samples[@]}" "$gum,share=1.7" "$onto,share=0.3" "$litbank" \
      --from en-large --networks 2 --epochs 4 "${options[@]}" ;;
  de-large)
    congruo train "$open,words=190000" "$written,share=1.3" "$gum,share=0.2,words=90000" "$onto,share=0.8,words=90000" \
      --epochs 5 --encoder FacebookAI/xlm-roberta-large "${options[@]}"
    congruo train "$open,words=100000" "$written" build/de_novels.conllu build/de_wikinews.conllu \
      build/more-de_wikinews.conllu,words=40000 build/more-de_wikipedia.conllu,words=30000 \
      --from de-large --epochs 4 "${options[@]}"
    congruo train "${german[@]}" "$gum,words=50000,share=0.5" "$onto,share=0.7" \
      --from de-large --networks 2 --epochs 4 "${options[@]}" ;;
esac
