-- wrk's script for tool calls. Docket and OPA get the same call, and every answer is read.
local ffi = require('ffi')
ffi.cdef('typedef struct { long seconds, nanoseconds; } moment; int clock_gettime(int, moment *);')
local CLOCK_MONOTONIC = ffi.os == 'OSX' and 6 or 1
local moment = ffi.new('moment')

local function nowMs()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, moment)
  return tonumber(moment.seconds) * 1e3 + tonumber(moment.nanoseconds) / 1e6
end

local function randomId()
  local function word() return math.random(0, 0x7fffffff) end
  return string.format('%08x%08x%08x%08x', word(), word(), word(), word())
end

local CALL = '"tool":"pay","args":{"to":"acme","amount":%d},"requestId":"%s","claimId":"%s"'
local PEERS = {
  docket = { body = '{' .. CALL .. '%s}', marks = { '"status":"APPROVED"', '"claimed":true' } },
  opa = { body = '{"input":{"agent":"payer",' .. CALL .. '}}', marks = { '"result":true' } },
}

local peer, callers, sessions, isAlone, sentMs, thread
-- Global, so that `done` can read them.
latenciesMs, wrongAnswer = {}, nil

function setup(only) thread = only end

function init(args)
  peer, callers, sessions = PEERS[args[1]], tonumber(args[2]), args[4]
  isAlone = callers == 1
  math.randomseed(tonumber(args[3]))
  wrk.method = 'POST'
  wrk.headers['content-type'] = 'application/json'
end

function request()
  local session = sessions and (',"session":"%s%d"'):format(sessions, math.random(0, callers - 1)) or ''
  local text = wrk.format(nil, nil, nil, peer.body:format(math.random(1000), randomId(), randomId(), session))
  if isAlone then sentMs = nowMs() end
  return text
end

function response(status, _, body)
  -- wrk's own percentiles count requests that it would have sent during a slow answer.
  if isAlone then latenciesMs[#latenciesMs + 1] = nowMs() - sentMs end
  for _, mark in ipairs(peer.marks) do
    if status ~= 200 or not body:find(mark, 1, true) then wrongAnswer = status .. ' ' .. body end
  end
end

function done(summary)
  local errors, wrong = summary.errors, thread:get('wrongAnswer')
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  if wrong or lost > 0 then
    io.stderr:write(wrong or lost .. ' requests got no answer')
    os.exit(1)
  end
  local latencies = table.concat(thread:get('latenciesMs'), ',')
  print(('{"answers":%d,"seconds":%f,"latenciesMs":[%s]}'):format(summary.requests, summary.duration / 1e6, latencies))
end
