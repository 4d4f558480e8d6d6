import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { extractPage, ModelError, passagesOf, pinModel, pinnedFolder } from '#dist/common/index.js';
import { temporaryFolder } from '../../support/folders.js';
import { serveSite } from '../../support/sites.js';

const REVISION = 'a'.repeat(40);
const FILES = {
  'config.json': '{"hidden_size":64,"_name_or_path":"intfloat/e5-small-v2"}',
  'tokenizer.json': '{}',
  'tokenizer_config.json': '{}',
  'onnx/model.onnx': 'weights',
};

async function serveHub(files = FILES) {
  const listing = { sha: REVISION, siblings: Object.keys(files).map((rfilename) => ({ rfilename })) };
  const routes = Object.entries(files).map(([file, text]) => [`/owner/model/resolve/${REVISION}/${file}`, text]);
  const hub = await serveSite({ '/api/models/owner/model': JSON.stringify(listing), ...Object.fromEntries(routes) });
  Object.assign(process.env, { HF_ENDPOINT: hub.url(), XDG_CACHE_HOME: temporaryFolder(), no_proxy: '*' });
  return hub;
}

const faultOf = (work) =>
  work.then(
    () => expect.fail('it worked'),
    (error) => (expect(error).to.be.instanceOf(ModelError), error.message),
  );

describe('embedding models', () => {
  let variables;
  beforeEach(() => (variables = { ...process.env }));
  afterEach(() => {
    for (const name of ['HF_ENDPOINT', 'XDG_CACHE_HOME', 'no_proxy'])
      if (name in variables) process.env[name] = variables[name];
      else delete process.env[name];
  });

  it('are downloaded once, pinned, and then need no network', async () => {
    const hub = await serveHub();
    const pin = await pinModel('owner/model');
    expect(pin).to.deep.include({ revision: REVISION, dimensions: 64, weights: 'onnx/model.onnx' });
    expect(pin.card).to.include({ pooling: 'mean', queryPrefix: 'query: ', passagePrefix: 'passage: ' });
    await hub.close();
    expect(await pinModel('owner/model')).to.eql(pin);
    const folder = await pinnedFolder(pin);
    expect((await pinModel(folder)).checksums).to.eql(pin.checksums);
    writeFileSync(join(folder, 'onnx/model.onnx'), 'other weights');
    expect(await faultOf(pinnedFolder(pin))).to.include('pinned checksum');
  });

  it('follow their own card where they have one', async () => {
    await serveHub({
      ...FILES,
      '1_Pooling/config.json': '{"pooling_mode_cls_token":true}',
      'sentence_bert_config.json': '{"max_seq_length":99}',
      'config_sentence_transformers.json': '{"prompts":{"query":"Find: "}}',
    });
    expect((await pinModel('owner/model')).card).to.include({ pooling: 'first', maxTokens: 99, queryPrefix: 'Find: ' });
  });

  it('name the cause of a wrong name, a wrong kind, a cut download and no network', async () => {
    const hub = await serveHub();
    expect(await faultOf(pinModel('owner/other'))).to.include('no public model owner/other');
    expect(await faultOf(pinModel('../nowhere'))).to.include('neither a folder nor');
    expect(await faultOf(pinModel(temporaryFolder()))).to.include('has no onnx/model.onnx');
    hub.routes[`/owner/model/resolve/${REVISION}/onnx/model.onnx`] = (_, response) =>
      void response.writeHead(200, { 'content-length': 100 }).write('half', () => response.destroy());
    expect(await faultOf(pinModel('owner/model'))).to.include('cut off');
    expect(readdirSync(process.env.XDG_CACHE_HOME, { recursive: true }).join()).to.not.include('model.onnx');
    await hub.close();
    expect(await faultOf(pinModel('owner/model'))).to.include('ECONNREFUSED');
  });
});

describe('passages', () => {
  const textsOf = (html) => {
    const document = extractPage(Buffer.from(html), { url: 'http://s.test/', encoding: 'UTF-8' });
    return passagesOf(document, document.blocks).map(({ text }) => text);
  };

  it('have their title and headings, and end between sentences', () => {
    const sentence = 'Otters hold hands while they sleep. ';
    const texts = textsOf(
      `<title>Zoo</title><h1>Zoo</h1><p>Open daily.<h2>Rivers</h2><h3>Otters</h3><p>${sentence.repeat(40)}<h2>Birds</h2>Few.`,
    );
    expect([texts.length, texts[0], texts[3]]).to.eql([4, 'Zoo\nOpen daily.', 'Zoo > Birds\nFew.']);
    for (const text of texts.slice(1, 3)) expect(text).to.match(/^Zoo > Rivers > Otters\nOtters .* sleep\.$/);
  });

  it('stand for a page with no text by its title, and cut text that has no spaces', () => {
    expect(textsOf('<title>Map</title><img src=a>')).to.eql(['Map']);
    expect(textsOf(`<p>${'x'.repeat(2000)}`)).to.have.length(3);
  });
});
