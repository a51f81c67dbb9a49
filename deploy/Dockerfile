# One image for every role. From the root of the repository:
#   docker build --file deploy/Dockerfile --tag kiwano:0.1.0 .

# What is built is plain JavaScript, so the build can run on any platform.
FROM --platform=$BUILDPLATFORM node:24-alpine AS build
WORKDIR /source
COPY package.json pnpm-lock.yaml pnpm-workspace.yaml ./
RUN npm install --global "pnpm@$(node --print "require('./package.json').devDependencies.pnpm")"

# Before the workspace's packages are here, this installs only the libraries that the bundle imports.
# One of them, tsx, loads rules with a native program, which must suit the image's processor.
ARG TARGETARCH
RUN pnpm install --prod --frozen-lockfile --ignore-scripts \
    --cpu "$(echo "$TARGETARCH" | sed 's/amd64/x64/; s/ppc64le/ppc64/')" \
  && find node_modules -type f \( -name '*.map' -o -name '*.ts' -o -name '*.[cm]ts' \) -delete \
  && mv node_modules libraries

COPY . .
RUN pnpm install --frozen-lockfile --ignore-scripts && node_modules/.bin/tsx scripts/build.ts --no-types

FROM node:24-alpine
WORKDIR /app
COPY --from=build /source/libraries node_modules
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/dist dist
# By the second link, rules in /app/rules find kiwano/server even if they have a package.json of their own.
RUN ln -s /app/dist/kiwano.js /usr/local/bin/kiwano && ln -s /app node_modules/kiwano
ENV NODE_ENV=production KIWANO_HOST=0.0.0.0
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 7400 9400
ENTRYPOINT ["kiwano"]
CMD ["dev"]
