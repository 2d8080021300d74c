name: demo
process:
  - exe: ["**"]
    argv: ["* demo-agent"]
messages:
  files: [.demo/*.jsonl]
  tools:
    bash: {kind: shell}
    type: {kind: stdin}
    write_file: {kind: file}
shell:
  stdin: true
