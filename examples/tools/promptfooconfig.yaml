# A promptfoo evaluation that asks the prompts that `prism scenarios` printed. See docs/tools.md.
prompts:
  - file://promptfoo_task.cjs:prompt
tests: file://promptfoo_task.cjs:tests
providers:
  - id: openai:chat:gpt-4.1-mini
    config:
      temperature: 0
      showThinking: false
env:
  PROMPTFOO_DISABLE_TEMPLATING: "true" # or promptfoo would fill in any {{ }} that a story holds
