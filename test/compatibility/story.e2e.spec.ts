import { catalogue } from '@docket/events';
import { typesIn } from './releases';
import { Stage } from './stage';
import { tellStory } from './story';

test('the story that the next release will record holds every type of event, and each is put into words', async () => {
  const stage = await Stage.create('sqlite');
  await tellStory(stage);
  expect(typesIn((await stage.admin.get('/evidence')).text)).toEqual(Object.keys(catalogue).sort());

  const observer = await stage.admin.register('late-observer', ['OBSERVER']);
  const sentences = [
    ...(await stage.admin.all('events(', 'sentence')),
    ...(await observer.all('events(', 'sentence')),
    ...(await stage.admin.all('activity(', 'sentence')),
  ].map(({ sentence }) => sentence);
  expect(sentences.filter((each) => /undefined|NaN|\[object|\$kernel|\$server|[^.]$/.test(each))).toEqual([]);
});
