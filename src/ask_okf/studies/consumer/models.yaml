# The models for `ask-okf eval run`. Remove the "# " from those that you have. Promotion needs two.
schema: okf-models.v1
models:
  # local:                                 # any server that speaks OpenAI's Chat Completions
  #   kind: openai
  #   base_url: http://127.0.0.1:8080/v1
  #   model: my-model
  #   temperature: 0
  #   key_variable: MY_MODEL_KEY           # leave out if it needs no key
  # claude:                                # Claude Code, with CLAUDE_CODE_OAUTH_TOKEN
  #   kind: claude
  #   model: opus
  #   max_budget_usd: 1
  # codex:                                 # Codex, with CODEX_API_KEY
  #   kind: codex
  #   model: gpt-5.6-sol
