#!/bin/sh
# One small trial against a real model, on the demonstration bundle. It tests the plumbing, not the model.
#   scripts/trial_with_llama.sh smol.gguf FOLDER
# It needs ask-okf, curl and llama.cpp's llama-server on PATH. scripts/smollm_to_gguf.py makes smol.gguf.
set -eu
model=$1 trial=$2 port=${PORT:-18431}
ASK_OKF_STORE=$(mktemp -d)
export ASK_OKF_STORE

# So small a model rambles until it runs out of tokens. The biases favour its tokens that close a string or a list.
llama-server -m "$model" --host 127.0.0.1 --port "$port" -c 8192 -t 1 -np 1 \
  -l 1002+7 -l 14069+7 -l 3222+7 -l 9224+7 -l 23597+7 -l 18+3 \
  -l 1750+12 -l 77+12 -l 6329+12 -l 11897+12 >"$ASK_OKF_STORE.log" 2>&1 &
server=$!
trap 'kill $server; rm -rf "$ASK_OKF_STORE" "$ASK_OKF_STORE.log"' EXIT
curl -sf --retry 60 --retry-delay 1 --retry-all-errors -o /dev/null "http://127.0.0.1:$port/health"

ask-okf trial init "$trial" --question "Is storm compensation counted?" --max-bytes 8192 \
  --base-url "http://127.0.0.1:$port/v1" --model smollm2-135m
sed -i.old 's/^timeout_seconds.*/timeout_seconds = 1200/' "$trial/trial.toml" && rm "$trial/trial.toml.old"
# The client's table is the last in the plan.
printf 'temperature = 0.2\nseed = 1\nmax_tokens = 500\n' >>"$trial/trial.toml"
ask-okf trial freeze "$trial"
ask-okf trial run "$trial" || echo "Some call gave no answer. Its receipt is kept."
ask-okf trial report "$trial" --check
