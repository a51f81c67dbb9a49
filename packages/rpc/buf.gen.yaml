version: v2
clean: true
plugins:
  - local: protoc-gen-ts_proto
    out: src/generated
    strategy: all
    opt:
      - importSuffix=.ts
      - outputServices=grpc-js
      - outputJsonMethods=false
      - outputPartialMethods=false
      - exportCommonSymbols=false
      - enumsAsLiterals=true
      - unrecognizedEnum=false
      - annotateFilesWithVersion=false
