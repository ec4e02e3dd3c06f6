import { catalogue } from '@docket/events';
import { typesIn } from './releases';
import { Stage } from './stage';
import { tellStory } from './story';

test('the story that the next release will record holds every type of event', async () => {
  const stage = await Stage.create('sqlite');
  await tellStory(stage);
  expect(typesIn((await stage.admin.get('/evidence')).text)).toEqual(Object.keys(catalogue).sort());
});
