version: v2
plugins:
  - local: protoc-gen-ts_proto
    out: .
    strategy: all
    opt:
      - importSuffix=.ts
      - outputServices=none
      - outputJsonMethods=false
      - outputPartialMethods=false
      - exportCommonSymbols=false
      - enumsAsLiterals=true
      - unrecognizedEnum=false
      - annotateFilesWithVersion=false
      - oneof=unions-value
      - fileSuffix=.pb
