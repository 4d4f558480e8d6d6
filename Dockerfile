FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --no-audit --no-fund && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
WORKDIR /opt/dowser
COPY --from=build /tmp/dowser-*.tgz /tmp/
RUN npm install --no-audit --no-fund /tmp/dowser-*.tgz amqplib ioredis mysql2 \
  && npm cache clean --force \
  && install -d -o node -g node /home/node/data
ENV PATH=/opt/dowser/node_modules/.bin:$PATH
USER node
WORKDIR /home/node
EXPOSE 8080
ENTRYPOINT ["dowser"]
CMD ["--help"]
