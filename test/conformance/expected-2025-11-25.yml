server:
  # These get the suite's own prompts, and completions are not offered.
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - completion-complete
  # These call fixture tools that send media or progress. A Millwright tool sends one JSON value.
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-with-progress
  # These read the suite's own test:// resources.
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  # Logging and subscriptions are not offered: nothing is pushed.
  - logging-set-level
  - tools-call-with-logging
  - resources-subscribe
  - resources-unsubscribe
  # These call fixture tools that ask the client for something, which no Millwright tool does.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
